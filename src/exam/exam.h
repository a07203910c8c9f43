#ifndef HMCFIT_EXAM_EXAM_H
#define HMCFIT_EXAM_EXAM_H

#include "exam/density.h"

/* Item response theory, with one, two or three parameters an item. */
model exam_model(const exam_spec *spec);

#endif
