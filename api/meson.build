api_sources = files(
  'ask.c',
  'body.c',
  'columns.c',
  'csv.c',
  'export.c',
  'fault.c',
  'fields.c',
  'flat.c',
  'json.c',
  'names.c',
  'number.c',
  'openapi.c',
  'params.c',
  'query.c',
  'record.c',
  'scope.c',
  'settings.c',
  'sheet.c',
  'spec.c',
  'spec_compare.c',
  'spec_conditions.c',
  'spec_edit.c',
  'spec_variables.c',
  'study.c',
  'tell.c',
  'text.c',
  'translation.c',
  'trial.c',
)
api_libraries = [core, dependency('jansson'), cc.find_library('csv'), cc.find_library('unistring')]

api = declare_dependency(
  link_with: static_library(
    'api',
    api_sources,
    implicit_include_directories: false, # or csv.h here would hide libcsv's
    dependencies: api_libraries,
  ),
  dependencies: api_libraries,
)
