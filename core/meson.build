core_libraries = [
  cc.find_library('m'),
  dependency('openblas', include_type: 'system'),
  dependency('lapacke'),
  dependency('nlopt'),
  dependency('libcerf'),
]

core_sources = files(
  'error.c',
  'gp/covariance.c',
  'gp/embedding.c',
  'gp/features.c',
  'gp/fit.c',
  'gp/gp.c',
  'gp/holdout.c',
  'gp/kernel.c',
  'gp/likelihood.c',
  'gp/posterior.c',
  'gp/prior.c',
  'gp/trend.c',
  'gp/warp.c',
  'math/arena.c',
  'math/linear.c',
  'math/minimize.c',
  'math/normal.c',
  'math/parallel.c',
  'math/random.c',
  'math/rank.c',
  'problem.c',
  'search/batch.c',
  'search/criteria.c',
  'search/hypervolume.c',
  'search/maximize.c',
  'search/merit.c',
  'search/models.c',
  'search/outlook.c',
  'search/polish.c',
  'search/propose.c',
  'search/replicates.c',
  'search/state.c',
  'search/strategy.c',
  'surrogate/choice.c',
  'surrogate/clusters.c',
  'surrogate/evidence.c',
  'surrogate/experts.c',
  'surrogate/gate.c',
  'surrogate/outliers.c',
  'surrogate/selection.c',
  'surrogate/standing.c',
  'surrogate/subset.c',
  'surrogate/surrogate.c',
)
subdir('model')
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
