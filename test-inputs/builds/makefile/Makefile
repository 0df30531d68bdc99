VTLIMIT := $(shell pkg-config --variable=vtlimit vtlimit)
COMPILER ?= g++
CXX := $(VTLIMIT) weave -- $(COMPILER)
CXXFLAGS += -Wall -Wextra -Werror -MMD -MP -DVT_WOVEN=1 $(shell pkg-config --cflags vtlimit)
LDLIBS += $(shell pkg-config --libs vtlimit) -Wl,-rpath,$(shell pkg-config --variable=libdir vtlimit)

app: main.o service.o
	$(CXX) $^ -o $@ $(LDLIBS)

-include main.d service.d
