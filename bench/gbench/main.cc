// The Google Benchmark front end. `kembench gbench` writes the manifest beside this program: a line
// of counter, unit, core, message length and time-out, then for each benchmark a line of name,
// operation and module.
#include <benchmark/benchmark.h>
#include <dlfcn.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <future>
#include <iostream>
#include <string>
#include <vector>

extern "C" {
#include "module.h"
}

namespace {

constexpr size_t stack_bytes = size_t{256} << 20; // As much as the runner's commands have.

size_t message_bytes;
std::atomic<bool> made_progress;
std::promise<void> finished;

struct Counter {
    std::string name, unit;
    unsigned core = 0;
};

void measure(benchmark::State &state, const module *scheme, const std::string &operation,
             const Counter &counter) {
    scheme->prepare(operation.c_str(), counter.name.c_str(), counter.core, message_bytes);
    const double rate_before = scheme->counts_per_cycle();
    const uint64_t start = scheme->count();
    for ([[maybe_unused]] auto iteration : state) {
        scheme->run();
        made_progress.store(true, std::memory_order_relaxed);
    }
    auto counts = static_cast<double>(scheme->count() - start);
    if (counter.unit == "est-cycles") {
        counts /= (rate_before + scheme->counts_per_cycle()) / 2;
    }
    state.counters[counter.unit] = benchmark::Counter(counts, benchmark::Counter::kAvgIterations);
    scheme->check();
}

// Disturbance only adds time, so among short repetitions the lowest are the undisturbed ones.
double lowest_decile(const std::vector<double> &repetitions) {
    std::vector<double> sorted = repetitions;
    std::sort(sorted.begin(), sorted.end());
    return sorted.at(sorted.size() / 10);
}

void *run_benchmarks(void *) {
    benchmark::RunSpecifiedBenchmarks();
    finished.set_value();
    return nullptr;
}

void wait_unless_hung(unsigned seconds) {
    const auto end = finished.get_future();
    while (end.wait_for(std::chrono::seconds(seconds)) == std::future_status::timeout) {
        if (!made_progress.exchange(false)) {
            std::cerr << "The next benchmark gave no answer in " << seconds
                      << " s. If it is only slow, raise --timeout.\n";
            std::_Exit(1);
        }
    }
}

} // namespace

int main(int argc, char **argv) {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) {
        return 2;
    }
    std::ifstream manifest(std::string(argv[0]) + ".manifest");
    Counter counter;
    unsigned timeout = 0;
    if (!(manifest >> counter.name >> counter.unit >> counter.core >> message_bytes >> timeout >>
          std::ws)) {
        std::cerr << "No manifest beside " << argv[0] << ". Run `kembench gbench` to write it.\n";
        return 2;
    }
    benchmark::AddCustomContext("counter", counter.name);

    std::string name, operation, path;
    while (std::getline(manifest, name, '\t') && std::getline(manifest, operation, '\t') &&
           std::getline(manifest, path)) {
        void *library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
        const void *scheme = library ? dlsym(library, "kembench_module") : nullptr;
        if (scheme == nullptr) {
            std::cerr << dlerror() << '\n';
            return 1;
        }
        benchmark::RegisterBenchmark(name.c_str(), measure, static_cast<const module *>(scheme),
                                     operation, counter)
            ->ComputeStatistics("p10", lowest_decile);
    }
    pthread_attr_t attributes;
    pthread_t thread;
    if (pthread_attr_init(&attributes) != 0 ||
        pthread_attr_setstacksize(&attributes, stack_bytes) != 0 ||
        pthread_create(&thread, &attributes, run_benchmarks, nullptr) != 0) {
        std::cerr << "Cannot start a thread with a stack of " << stack_bytes << " bytes.\n";
        return 1;
    }
    wait_unless_hung(timeout);
    pthread_join(thread, nullptr);
    benchmark::Shutdown();
}
