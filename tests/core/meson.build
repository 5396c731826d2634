core_fixtures = static_library('core_fixtures', 'sample.c', dependencies: check)

foreach name : [
  'arena',
  'dominance',
  'gp',
  'math',
  'merit',
  'propose',
]
  test(
    name,
    executable('test_' + name, 'test_' + name + '.c', link_with: core_fixtures, dependencies: check),
    env: {'OPENBLAS_NUM_THREADS': '1'},
    suite: 'core',
    timeout: 300,
  )
endforeach
