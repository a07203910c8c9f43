#ifndef HMCFIT_RUNTIME_TEAM_H
#define HMCFIT_RUNTIME_TEAM_H

#include <stdbool.h>
#include <stddef.h>

/* Lets spare threads help one that leads, with jobs too short to wake a
 * sleeping thread for. The leader never waits for a helper that has not taken a
 * task, so helpers may come late or not at all. */
typedef struct team team;

/* `member` is 0 for the leader. */
typedef void (*team_task)(void *context, size_t task, size_t member);

team *team_new(void);

/* For the leader: returns once every task is done. */
void team_run(team *self, team_task run, void *context, size_t tasks);
void team_dismiss(team *self);

/* Undoes that, while no thread is running. */
void team_recall(team *self);

/* For a helper: takes tasks until the team is dismissed or told to stop. */
void team_help(team *self, size_t member);

#endif
