// package.cmake reads this. The files that people paste repeat it in their opening comments.
#define VKSQUARE_VERSION "1.4.1"
