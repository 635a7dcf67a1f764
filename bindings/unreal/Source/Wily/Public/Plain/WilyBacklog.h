#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace wily::unreal {

/// Calls that were made before there was a world or an agent to take them.
class Backlog {
public:
    /// A call takes the place of one on the same subject, and drops those on its parts, as `jobs/7` is of `jobs`.
    /// So a write in every frame takes no more room than one.
    void add(const std::string& subject, std::function<void()> call) {
        const std::string prefix = subject + '/';
        const auto is_part = [&](const Entry& each) { return each.subject.rfind(prefix, 0) == 0; };
        const auto is_same = [&](const Entry& each) { return each.subject == subject; };
        entries_.erase(std::remove_if(entries_.begin(), entries_.end(), is_part), entries_.end());
        if (const auto same = std::find_if(entries_.begin(), entries_.end(), is_same); same != entries_.end()) {
            same->call = std::move(call);
        } else {
            entries_.push_back({subject, std::move(call)});
        }
    }

    /// No later call replaces those so far.
    void seal() {
        for (Entry& each : entries_) each.subject.clear();
    }

    void flush() {
        for (const Entry& each : std::exchange(entries_, {})) each.call();
    }

    void clear() { entries_.clear(); }

private:
    struct Entry {
        std::string subject;
        std::function<void()> call;
    };

    std::vector<Entry> entries_;
};

}  // namespace wily::unreal
