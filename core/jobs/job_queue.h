// Jobs that run in the order asked, each on a background thread of its own. The thread that owns
// the queue never waits for them, except in wait(), and hears from them only inside poll().
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace glia {

// What a running job may do. Its worker's thread only.
class JobContext {
 public:
  virtual ~JobContext() = default;

  virtual bool cancelled() const = 0;
  // For work that has nothing worth keeping half done.
  void throwIfCancelled() const;
  // Returns early when cancelled.
  virtual void pause(float milliseconds) const = 0;

  // Has the owner's thread run `report`, in order, unless the owner is gone: so a report, unlike
  // the work, may use the owner. If it throws, the job fails. It is freed in the background.
  virtual void post(std::function<void()> report) = 0;
  // Whether the owner has yet to take an earlier report.
  virtual bool backlogged() const = 0;
};

class JobQueue {
  class Running;

 public:
  // Runs on a worker, and owns all that it reads. Throws to fail.
  using Work = std::function<void(JobContext&)>;
  // Runs on the owner's thread when the job's turn comes, and so sees what earlier jobs did.
  // Returns the work, or nothing where it has done all there is. Throws to fail.
  using Start = std::function<Work()>;
  // `failure` is empty for a job that succeeded.
  using Ended = std::function<void(std::string_view job, const std::string& failure)>;

  // A job with all that it needs already allocated. It can be started once.
  using Prepared = std::shared_ptr<Running>;

  static constexpr size_t maxJobs = 65'536;

  explicit JobQueue(Ended ended) : ended_(std::move(ended)) {}
  // Cancels without joining.
  ~JobQueue();
  JobQueue(const JobQueue&) = delete;
  JobQueue& operator=(const JobQueue&) = delete;

  // `name` must be a literal. A job without one is a step that keeps its turn: cancel() spares it.
  // Reports and `ended` may call any of these again.
  void add(std::string_view name, Start start);
  // For a job without a name that starts while the sound plays: any thread may prepare it, and
  // starting it allocates nothing. The queue must not be busy.
  static Prepared prepare(Work work);
  void start(Prepared job);
  // Runs a few reports, so that its time is bounded, and allocates nothing for them. Returns
  // whether it ran any.
  bool poll();
  void wait();
  void cancel();

  bool busy() const { return size() > 0; }
  size_t size() const { return waiting_.size() + (running_ ? 1 : 0); }
  // The name of the job that is running, or nothing.
  std::string_view running() const;

 private:
  struct Waiting {
    std::string_view name;
    Start start;
  };

  void startNext();
  bool takeReport();
  void end(std::string_view name, const std::string& failure);

  Ended ended_;
  std::deque<Waiting> waiting_;
  std::shared_ptr<Running> running_;
  size_t endedCount_ = 0;
  int waitDepth_ = 0;
  bool starting_ = false;
};

}  // namespace glia
