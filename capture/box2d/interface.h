/* physlab_capture.h: saves a world of Box2D 3.1.1 or 3.2 as a physlab scenario.
 *
 * It is C99 or C++, uses only Box2D's public interface, and needs no other file. Between two steps:
 *
 *     PhyslabCapture capture = physlab_capture(world, 1.0f / 60.0f, 4, "game.ron");
 *     fputs(capture.report, stderr);
 *
 * SPDX-License-Identifier: MIT OR Apache-2.0 */
#ifndef PHYSLAB_CAPTURE_H
#define PHYSLAB_CAPTURE_H

#include <box2d/box2d.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct PhyslabCapture {
    /* Whether the file was written. */
    bool written;
    /* How many of each the file has. */
    int bodies, joints;
    /* How many kinds of things it lacks, or has only roughly. */
    int losses;
    /* A line for each of those, with its count; or the reason why nothing was written. */
    char report[4096];
} PhyslabCapture;

/* Writes the world to `path`, and changes nothing in it. Box2D does not keep the time step and
 * the substeps, so give those that you give to b2World_Step. */
static inline PhyslabCapture physlab_capture(b2WorldId world, float time_step, int substeps, const char *path);

/* The rest is the implementation. */

/* Box2D has no macro for its version, but this one came with 3.2. */
#ifdef B2_NULL_ID
#define PLC_BOX2D_3_2
#endif
