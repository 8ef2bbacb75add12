/* How a policy relates to the other policies of its benchmark. */
#ifndef WARPWATCH_ROLE_H
#define WARPWATCH_ROLE_H

typedef enum {
    WW_ROLE_CANDIDATE,   /* does the same work as `default`, and can outpace it */
    WW_ROLE_ALTERNATIVE, /* does other work, so it is not ranked */
    WW_ROLE_PEER,        /* someone else's code for the same work */
    WW_ROLE_CEILING,     /* what the hardware allows, such as a plain copy */
    WW_ROLE_COUNT,
} ww_role;

#endif
