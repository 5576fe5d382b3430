// The exit status.

#ifndef VKSQUARE_STATUS_H
#define VKSQUARE_STATUS_H

typedef enum Status { STATUS_OK = 0, STATUS_FAILED = 1, STATUS_BAD_INPUT = 2 } Status;

#endif
