// Threads for a game that has no job system of its own to lend.

#ifndef WILY_THREAD_POOL_HPP
#define WILY_THREAD_POOL_HPP

#include "world.hpp"

// Some standard libraries have no threads, such as that of MinGW's win32 model before GCC 13. They say so in macros, which
// any of their headers defines. For one that does not say, define this as 0.
#ifndef WILY_HAS_THREAD_POOL
#if (defined(__GLIBCXX__) && !defined(_GLIBCXX_HAS_GTHREADS)) || defined(_LIBCPP_HAS_NO_THREADS)
#define WILY_HAS_THREAD_POOL 0
#elif defined(_LIBCPP_HAS_THREADS)
#define WILY_HAS_THREAD_POOL _LIBCPP_HAS_THREADS
#else
#define WILY_HAS_THREAD_POOL 1
#endif
#endif

#if WILY_HAS_THREAD_POOL

#include <condition_variable>
#include <mutex>
#include <thread>

namespace wily {

/// Threads that share a step with the one that calls it: `world.set_workers(pool.workers())`.
///
/// It must outlive the steps of the worlds that use it. Worlds that step at the same time take turns.
class ThreadPool {
public:
    /// `count` includes the calling thread, so one starts none.
    explicit ThreadPool(unsigned count = std::thread::hardware_concurrency()) {
        for (unsigned started = 1; started < count; ++started) threads_.emplace_back([this] { serve(); });
    }

    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;

    ~ThreadPool() {
        {
            const std::lock_guard<std::mutex> lock(mutex_);
            is_closing_ = true;
        }
        has_work_.notify_all();
        for (std::thread& thread : threads_) thread.join();
    }

    WilyWorkers workers() {
        WilyWorkers hooks{};
        wily_workers_init(&hooks, sizeof hooks);
        hooks.context = this;
        hooks.enqueue = enqueue;
        hooks.finish = finish;
        hooks.count = static_cast<std::uint32_t>(threads_.size() + 1);
        return hooks;
    }

private:
    struct Batch {
        WilyTask task = nullptr;
        void* context = nullptr;
        std::uint32_t unclaimed = 0;
        std::uint32_t unfinished = 0;
    };

    static void* WILY_CALL enqueue(void* context, WilyTask task, void* task_context, std::uint32_t count) {
        auto& pool = *static_cast<ThreadPool*>(context);
        pool.turn_.lock();
        {
            const std::lock_guard<std::mutex> lock(pool.mutex_);
            pool.batch_ = {task, task_context, count, count};
        }
        pool.has_work_.notify_all();
        return &pool.batch_;
    }

    static void WILY_CALL finish(void* context, void*) {
        auto& pool = *static_cast<ThreadPool*>(context);
        std::unique_lock<std::mutex> lock(pool.mutex_);
        pool.run_tasks(lock);
        pool.is_finished_.wait(lock, [&] { return pool.batch_.unfinished == 0; });
        pool.turn_.unlock();
    }

    void serve() {
        std::unique_lock<std::mutex> lock(mutex_);
        while (!is_closing_) {
            has_work_.wait(lock, [this] { return is_closing_ || batch_.unclaimed > 0; });
            run_tasks(lock);
        }
    }

    void run_tasks(std::unique_lock<std::mutex>& lock) {
        while (batch_.unclaimed > 0) {
            --batch_.unclaimed;
            const Batch claimed = batch_;
            lock.unlock();
            claimed.task(claimed.context, claimed.unclaimed);
            lock.lock();
            if (--batch_.unfinished == 0) is_finished_.notify_one();
        }
    }

    /// Held from a world's enqueue to its finish.
    std::mutex turn_;
    std::mutex mutex_;
    std::condition_variable has_work_;
    std::condition_variable is_finished_;
    Batch batch_;
    bool is_closing_ = false;
    std::vector<std::thread> threads_;
};

}  // namespace wily

#endif  // WILY_HAS_THREAD_POOL
#endif  // WILY_THREAD_POOL_HPP
