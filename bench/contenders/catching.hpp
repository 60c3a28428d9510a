// Thrust and Boost.Compute report failure by throwing, which must not reach the caller's C.
#pragma once

#include <exception>
#include <string>

template <class Work> const char *catching(Work work) {
    static std::string message;
    try {
        work();
        return nullptr;
    } catch (const std::exception &error) {
        message = error.what();
        return message.c_str();
    }
}
