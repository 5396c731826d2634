foreach name : ['number', 'csv']
  test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: [check, api]), suite: 'api')
endforeach
