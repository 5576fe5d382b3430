project('heat', 'c')
header = custom_target('shader', input: 'heat.comp', output: 'heat.spv.h', depfile: 'heat.spv.h.d',
  command: ['cmake', '-DSOURCE=@INPUT@', '-DHEADER=@OUTPUT@', '-DDEPFILE=@DEPFILE@',
            '-P', files('vksquare/embed.cmake')])
executable('heat', 'heat.c', header, dependencies: dependency('vulkan'))
