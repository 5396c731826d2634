interface = custom_target(
  input: ['flatten.py', 'umbrella.h'],
  output: ['krig.h', 'krig.map'],
  depfile: 'krig.d',
  command: [
    find_program('python3'),
    '@INPUT0@',
    meson.project_source_root(),
    '@INPUT1@',
    '@OUTPUT@',
    '@DEPFILE@',
  ],
  install: true,
  install_dir: [get_option('includedir'), false],
)
libkrig_library = shared_library(
  'krig',
  link_whole: core_library,
  link_args: '-Wl,--version-script=' + interface[1].full_path(),
  link_depends: interface[1],
  dependencies: core_libraries,
  version: meson.project_version(),
  install: true,
)
# Named by flag, or Meson would have users install the headers of every library behind this one.
import('pkgconfig').generate(
  name: 'krig',
  description: 'Gaussian-process models and Bayesian optimization',
  libraries: ['-L${libdir}', '-lkrig'],
  install_dir: get_option('libdir') / 'pkgconfig',
)

libkrig = declare_dependency(
  link_with: libkrig_library,
  sources: interface[0],
  include_directories: '.',
)
libkrig_example = files('example.c')
