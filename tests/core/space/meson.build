spaces = static_library('spaces', 'spaces.c', dependencies: check)
foreach name : ['variable', 'point_set', 'region', 'random_spaces', 'design']
  test(
    name,
    executable('test_' + name, 'test_' + name + '.c', link_with: spaces, dependencies: check),
    env: {'OPENBLAS_NUM_THREADS': '1'},
    suite: 'space',
    timeout: 300,
  )
endforeach
