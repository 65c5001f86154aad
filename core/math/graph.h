// Finds the loops in a directed graph, and how deep each node lies. It keeps its memory from one
// graph to the next, so one that is no larger than an earlier one allocates nothing.
#pragma once

#include <span>
#include <vector>

namespace glia {

class Graph {
 public:
  void clear();
  // Nodes are numbered as they are added. An edge leaves the latest, and may lead to a later one.
  void addNode() { nodes_.push_back({.firstEdge = static_cast<int>(edges_.size())}); }
  void addEdge(int to) { edges_.push_back(to); }

  // Tarjan's strongly connected components (1972), without recursion. Call it before the rest.
  void analyse();
  // Nodes that can each be reached from the other have the same group: an edge within one is part
  // of a loop.
  int group(int node) const { return nodes_[node].group; }
  // The most edges between groups on any way to the node.
  int depth(int node) const { return nodes_[group(node)].depth; }
  bool hasLoop() const { return hasLoop_; }

 private:
  struct Node {
    int firstEdge = 0;
    int edgesSeen = 0;
    int visit = -1;  // when the search came to it
    int lowest = 0;  // the earliest visit that it leads back to
    int group = -1;  // the number of the group's first node
    int depth = 0;
  };

  std::span<const int> edgesOf(int node) const;
  void search(int root);

  std::vector<Node> nodes_;
  std::vector<int> edges_;
  std::vector<int> path_;
  std::vector<int> open_;    // visited, and in no group yet
  std::vector<int> closed_;  // group by group, each after all that it leads to
  bool hasLoop_ = false;
};

}  // namespace glia
