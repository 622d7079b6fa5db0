#pragma once

#define SIGABRT 6
