#pragma once

extern "C" [[vt::semaphore_limit(2, "ping")]] void vendor_ping() noexcept;
