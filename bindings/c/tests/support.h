#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "plyforge.h"

#define CHECK(claim) \
    ((claim) ? (void)0 : (fprintf(stderr, "%s:%d: %s (%s)\n", __FILE__, __LINE__, #claim, plyforge_error()), exit(1)))
#define OK(call) CHECK((call) == PLYFORGE_STATUS_OK)
#define REFUSED(call, status, cause) CHECK((call) == PLYFORGE_STATUS_##status && strstr(plyforge_error(), cause))
