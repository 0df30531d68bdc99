#pragma once

constexpr int k_left = 1;
