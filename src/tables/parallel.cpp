#include "tables/parallel.hpp"

#include <map>
#include <mutex>
#include <thread>

namespace pzsim::tables {

void in_parallel(size_t count, unsigned jobs, const std::function<void(size_t, size_t)>& progress,
                 const std::function<void(size_t)>& work) {
    std::mutex mutex;
    size_t started = 0, done = 0;
    std::map<size_t, std::exception_ptr> failures;
    const auto worker = [&] {
        std::unique_lock lock{mutex};
        while (started < count && failures.empty()) {
            const size_t n = started++;
            lock.unlock();
            try {
                work(n);
                lock.lock();
            } catch (...) {
                lock.lock();
                failures[n] = std::current_exception();
            }
            if (progress) progress(++done, count);
        }
    };
    {
        const size_t threads = jobs == 0 ? std::thread::hardware_concurrency() : jobs;
        std::vector<std::jthread> others;
        while (others.size() + 1 < std::min(threads, count)) others.emplace_back(worker);
        worker();
    }
    if (!failures.empty()) std::rethrow_exception(failures.begin()->second);
}

} // namespace pzsim::tables
