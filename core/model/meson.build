core_sources += files(
  'acquisition.c',
  'best.c',
  'break_even.c',
  'gram.c',
  'importance.c',
  'model.c',
  'patches.c',
  'predict.c',
  'recommend.c',
  'report.c',
  'tuning.c',
)
