// What the parts of the traffic phase share: its working memory, and a search that knows of bodies.
#pragma once

#include "base/heap.h"
#include "sim/crowd/traffic/lane.h"

typedef struct qy_local_node {
  qy_point at;
  uint64_t key;
  double cost, length; // of the way to it
  uint32_t parent;
  bool closed;
} qy_local_node;

// One body's part in clearing a lane.
typedef struct qy_retreat {
  qy_agent *agent;
  qy_lane way;
} qy_retreat;

enum { QY_MOST_RETREATS = 40 };

// Who must go where, so that `winner` can get by.
typedef struct qy_clearing {
  qy_agent *winner;
  qy_rank rank;
  qy_lane lane;
  double length; // of all the retreats
  int count;
  qy_retreat retreats[QY_MOST_RETREATS]; // a later one for the same agent replaces an earlier
} qy_clearing;

typedef QY_ARRAY(qy_agent *) qy_bodies;

typedef struct qy_warden {
  qy_world *world;
  int64_t work;       // nodes expanded in this tick
  bool out_of_memory; // every search fails from then on
  qy_bodies yielders; // all who are stepping aside
  qy_bodies near;     // the answer of qy_bodies_near

  QY_ARRAY(qy_local_node) nodes;
  QY_ARRAY(uint32_t) slots; // open addressing: a node's index plus one
  qy_heap open;
  qy_clearing clearings[2]; // two, so that they can be compared
} qy_warden;

void qy_warden_free(qy_warden *warden); // takes NULL

// Lists in `warden->near`, in no order, the bodies that an agent could touch on its way along a straight
// line, with `slack` to spare. It leaves out the agent itself.
void qy_bodies_near(qy_warden *warden, const qy_agent *agent, qy_point from, qy_point to, double slack);

typedef struct qy_local_query {
  const qy_agent *agent;
  int most_nodes;
  int coarseness;    // multiplies the spacing of the lattice; 0 is 1
  double bound;      // no dearer way is wanted; 0 for any
  double most_extra; // nor one that costs this much more than its length; 0 for any
  qy_point target;   // the search is drawn to within `range` of this; INFINITY makes it spread evenly
  double range;
  // What each cell walked through another body adds to the cost. INFINITY forbids touching it.
  double (*price)(void *context, const qy_agent *other);
  const qy_agent *backs_off; // a body, or NULL, that will have moved to `backed_off` if need be
  qy_vec backed_off;
  // What ending at a place adds to the cost, or INFINITY. It may move the place a short way.
  double (*finish)(void *context, qy_point *place);
  void *context;
} qy_local_query;

// The cheapest way for a body among walls and other bodies. Gives its cost, or INFINITY for none.
double qy_search_locally(qy_warden *warden, const qy_local_query *query, qy_lane *way);
// The way to the last place that the latest search reached, which is as far as any.
bool qy_way_to_farthest(qy_warden *warden, const qy_local_query *query, qy_lane *way);
// What the search would charge for a lane.
double qy_price_lane(qy_warden *warden, const qy_local_query *query, const qy_lane *lane);

// Sets an agent on a way that a search has found.
qy_detour *qy_begin_detour(qy_warden *warden, qy_agent *agent, qy_detour_purpose purpose, const qy_lane *way);
