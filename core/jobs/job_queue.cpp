// Jobs that run in the order asked, each on a background thread of its own.
#include "core/jobs/job_queue.h"

#include <readerwriterqueue/readerwriterqueue.h>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <thread>

#include "core/denormals.h"
#include "core/error.h"
#include "core/jobs/background.h"

namespace glia {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

constexpr size_t maxBacklog = 256;
constexpr int reportsPerPoll = 8;
// A patch can answer each `done` with another job, or with another `wait`, for ever.
constexpr size_t maxFollowUps = 64;
constexpr int maxWaitDepth = 8;

std::atomic<int> workers = 0;
std::atomic<bool> exiting = false;

// Lets a `write` that is under way reach the disk when the host quits.
void settleAtExit() {
  exiting = true;
  const auto deadline = Clock::now() + 2s;
  while (workers > 0 && Clock::now() < deadline) std::this_thread::sleep_for(1ms);
}

struct Report : Chore {
  explicit Report(std::function<void()> report) : action(std::move(report)) {}
  std::function<void()> action;
};

std::string failureOf(auto&& action) {
  try {
    action();
  } catch (const std::bad_alloc&) {
    return "out of memory";
  } catch (const std::exception& error) {
    return error.what();
  }
  return {};
}

}  // namespace

void JobContext::throwIfCancelled() const {
  if (cancelled()) throw Error("cancelled");
}

class JobQueue::Running : public JobContext {
 public:
  Running(std::string_view jobName, Work work) : name(jobName), work_(std::move(work)) {
    [[maybe_unused]] static const int registered = std::atexit(settleAtExit);
  }

  bool cancelled() const override { return stop.load(std::memory_order_relaxed) || exiting; }
  bool backlogged() const override { return reports.size_approx() > 0; }

  void pause(float milliseconds) const override {
    const auto end = Clock::now() + std::chrono::duration<double, std::milli>(milliseconds);
    while (!cancelled() && Clock::now() < end) {
      std::this_thread::sleep_for(std::min<decltype(end - end)>(end - Clock::now(), 2ms));
    }
  }

  void post(std::function<void()> report) override {
    while (reports.size_approx() >= maxBacklog && !cancelled()) pause(1);
    if (!reports.enqueue(std::make_unique<Report>(std::move(report)))) throw std::bad_alloc();
  }

  static void launch(const Prepared& job) {
    job->launch_->job = job;
    ++workers;
    handToSteward(job->launch_.release());
  }

  const std::string_view name;
  std::atomic<bool> stop = false;
  std::atomic<bool> finished = false;
  moodycamel::ReaderWriterQueue<std::unique_ptr<Report>> reports;
  std::string workFailure;    // the worker's until `finished`
  std::string reportFailure;  // the owner's

 private:
  struct Launch : Chore {
    std::shared_ptr<Running> job;
    void run() override {
      const std::string refusal = failureOf([this] { std::thread(&Running::work, job).detach(); });
      if (!refusal.empty()) job->finish(refusal);
    }
  };

  void work() {
    const FlushDenormals flush;
    finish(failureOf([this] { std::exchange(work_, nullptr)(*this); }));
  }

  void finish(std::string failure) {
    workFailure = std::move(failure);
    finished = true;
    --workers;
  }

  Work work_;
  std::unique_ptr<Launch> launch_ = std::make_unique<Launch>();
};

JobQueue::~JobQueue() {
  if (!busy()) return;
  if (running_) running_->stop = true;
  discard(std::pair(std::move(running_), std::move(waiting_)));
}

std::string_view JobQueue::running() const { return running_ ? running_->name : ""; }

void JobQueue::add(std::string_view name, Start start) {
  if (size() >= maxJobs) throw Error("the limit of {} waiting jobs is reached", maxJobs);
  waiting_.push_back({name, std::move(start)});
  if (waiting_.size() == 1) startNext();
}

JobQueue::Prepared JobQueue::prepare(Work work) {
  return std::make_shared<Running>("", std::move(work));
}

void JobQueue::start(Prepared job) {
  running_ = std::move(job);
  Running::launch(running_);
}

void JobQueue::startNext() {
  if (running_ || starting_ || waiting_.empty()) return;
  const Waiting job = std::move(waiting_.front());
  waiting_.pop_front();
  Work work;
  starting_ = true;
  const std::string failure = job.start ? failureOf([&] { work = job.start(); }) : "cancelled";
  starting_ = false;
  if (work) {
    start(std::make_shared<Running>(job.name, std::move(work)));
  } else {
    end(job.name, failure);
  }
}

void JobQueue::end(std::string_view name, const std::string& failure) {
  ++endedCount_;
  ended_(name, failure);
}

bool JobQueue::takeReport() {
  const auto job = running_;  // a report may end this job by calling wait()
  const bool finished = job->finished;
  std::unique_ptr<Report> report;
  if (job->reports.try_dequeue(report)) {
    if (job->reportFailure.empty()) job->reportFailure = failureOf(report->action);
    if (!job->reportFailure.empty()) job->stop = true;
    handToSteward(report.release());
    return true;
  }
  if (!finished) return false;
  running_ = nullptr;
  end(job->name, job->reportFailure.empty() ? job->workFailure : job->reportFailure);
  return true;
}

bool JobQueue::poll() {
  int taken = 0;
  for (; taken < reportsPerPoll && busy() && !starting_; ++taken) {
    if (!running_) {
      startNext();
    } else if (!takeReport()) {
      break;
    }
  }
  return taken > 0;
}

void JobQueue::wait() {
  if (starting_) return;
  if (waitDepth_ >= maxWaitDepth) throw Error("each wait leads to another");
  ++waitDepth_;
  const size_t last = endedCount_ + size() + maxFollowUps;
  while (busy() && endedCount_ < last) {
    if (!poll()) std::this_thread::sleep_for(50us);
  }
  --waitDepth_;
}

void JobQueue::cancel() {
  if (running_ && !running_->name.empty()) running_->stop = true;
  for (auto& job : waiting_) {
    if (job.start && !job.name.empty()) discard(std::exchange(job.start, nullptr));
  }
}

}  // namespace glia
