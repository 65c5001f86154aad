// Loops and depths in a directed graph.
#include "core/math/graph.h"

#include <algorithm>

namespace glia {

void Graph::clear() {
  nodes_.clear();
  edges_.clear();
  closed_.clear();
  hasLoop_ = false;
}

std::span<const int> Graph::edgesOf(int node) const {
  const size_t end = node + 1 < std::ssize(nodes_) ? nodes_[node + 1].firstEdge : edges_.size();
  return std::span(edges_).first(end).subspan(nodes_[node].firstEdge);
}

void Graph::search(int root) {
  for (path_.push_back(root); !path_.empty();) {
    const int at = path_.back();
    Node& node = nodes_[at];
    if (node.visit < 0) {
      node.visit = node.lowest = static_cast<int>(open_.size() + closed_.size());
      open_.push_back(at);
    }
    if (const auto edges = edgesOf(at); node.edgesSeen < std::ssize(edges)) {
      // An edge to a new node comes up again, once that node has been searched.
      const int to = edges[node.edgesSeen];
      if (nodes_[to].visit < 0) {
        path_.push_back(to);
        continue;
      }
      if (nodes_[to].group < 0) node.lowest = std::min(node.lowest, nodes_[to].lowest);
      ++node.edgesSeen;
      continue;
    }
    path_.pop_back();
    while (node.lowest == node.visit && node.group < 0) {
      nodes_[open_.back()].group = at;
      closed_.push_back(open_.back());
      open_.pop_back();
    }
  }
}

void Graph::analyse() {
  for (int node = 0; node < std::ssize(nodes_); ++node) {
    if (nodes_[node].visit < 0) search(node);
  }
  for (auto from = closed_.rbegin(); from != closed_.rend(); ++from) {
    for (const int to : edgesOf(*from)) {
      if (group(to) == group(*from)) {
        hasLoop_ = true;
      } else {
        nodes_[group(to)].depth = std::max(depth(to), depth(*from) + 1);
      }
    }
  }
}

}  // namespace glia
