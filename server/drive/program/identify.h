/* Finds out which kind of program a user's command starts. */
#ifndef WW_SERVER_DRIVE_PROGRAM_IDENTIFY_H
#define WW_SERVER_DRIVE_PROGRAM_IDENTIFY_H

#include "server/drive/program/execution.h"

/* Sets the kind, unless it is known, from the program's answer to --help. A program that could only
 * ignore that option is not started. */
void ww_program_identify(ww_program_setting *setting, ww_program *program);

#endif
