heat: heat.c heat.spv.h vksquare/*
	$(CC) heat.c -o heat -lvulkan
heat.spv.h: heat.comp vksquare/embed.cmake
	cmake -DSOURCE=$< -DHEADER=$@ -DDEPFILE=$@.d -P vksquare/embed.cmake
-include heat.spv.h.d
