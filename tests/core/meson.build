foreach name : ['arena']
  test(
    name,
    executable('test_' + name, 'test_' + name + '.c', dependencies: check),
    env: {'OPENBLAS_NUM_THREADS': '1'},
    suite: 'core',
    timeout: 300,
  )
endforeach
