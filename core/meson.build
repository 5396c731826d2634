core_libraries = [
  cc.find_library('m'),
  dependency('openblas', include_type: 'system'),
  dependency('lapacke'),
  dependency('nlopt'),
  dependency('libcerf'),
]

core_sources = files(
  'error.c',
  'math/arena.c',
  'math/parallel.c',
  'math/random.c',
  'problem.c',
  'search/propose.c',
)
subdir('space')

# The flags let loops call glibc's vector exp. -ffast-math would too, but it breaks NaN checks.
core_library = static_library(
  'core',
  core_sources,
  c_args: ['-fopenmp-simd', '-fno-math-errno', '-fno-trapping-math', '-ffp-contract=fast'],
  include_directories: root,
  dependencies: core_libraries,
)
core = declare_dependency(
  link_with: core_library,
  include_directories: root,
  dependencies: core_libraries,
)
