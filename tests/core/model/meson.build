model_fixtures = static_library('model_fixtures', 'study.c', dependencies: check)
foreach name : ['holdout', 'experts', 'outliers', 'patches', 'queries']
  test(
    name,
    executable(
      'test_' + name,
      'test_' + name + '.c',
      link_with: [core_fixtures, model_fixtures],
      dependencies: check,
    ),
    env: {'OPENBLAS_NUM_THREADS': '1'},
    suite: 'model',
    timeout: 300,
  )
endforeach
