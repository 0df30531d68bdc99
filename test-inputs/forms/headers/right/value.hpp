#pragma once

constexpr int k_right = 2;
