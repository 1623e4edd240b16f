// A flow field in a hash, a save or a clone.
#include "space/archive.h"
#include "search/flow/waves.h"

static void archive_nodes(qy_archive *archive, const qy_flow_field *field, qy_node_list *list) {
  qy_archive_array(archive, list, sizeof(qy_node));
  qy_archive_bytes(archive, list->items, list->count * sizeof(qy_node));
  bool within = true;
  for (size_t i = 0; qy_archive_reads(archive) && i < list->count; i++)
    within &= list->items[i] < field->label_count;
  qy_archive_check(archive, within, "the front of a field");
}

static void archive_waves(qy_archive *archive, qy_flow_field *field) {
  qy_archive_array(archive, &field->waves, sizeof(qy_point));
  qy_archive_check(archive, field->waves.count <= QY_MOST_WAVES, "the number of a field's waves");
  for (qy_wave *wave = field->waves.items; wave && wave < field->waves.items + field->waves.count; wave++) {
    qy_archive_place(archive, &wave->place, "the goal of a field");
    qy_archive_range(archive, &wave->goal, 0, (int64_t)field->label_count - 1, "the goal of a field");
    qy_archive_integer(archive, &wave->time);
  }
  int64_t waves = (int64_t)field->waves.count;
  for (qy_front *front = field->fronts; front < field->fronts + QY_MOST_FRONTS; front++) {
    if (!qy_archive_range(archive, &front->wave, 0, waves, "the front of a field") || !front->wave) continue;
    qy_archive_integer(archive, &front->reached);
    archive_nodes(archive, field, &front->now);
    archive_nodes(archive, field, &front->later);
  }
  qy_archive_range(archive, &field->outdated, 0, waves, "a field's repairs");
  qy_archive_range(archive, &field->worn, 0, waves, "a field's repairs");
  qy_archive_integer(archive, &field->worn_since);
  qy_archive_integer(archive, &field->covered);
}

// Only the label 0 may have no wave. There is no comparison in the loop, so that it vectorises.
static bool have_known_waves(const qy_label *labels, uint32_t count, size_t waves) {
  qy_label beyond = 0, waveless = 0;
  for (uint32_t i = 0; i < count; i++) {
    qy_label wave = labels[i] >> QY_LABEL_WAVE_SHIFT;
    beyond |= waves - wave;
    waveless |= (wave - 1) & -labels[i];
  }
  return (beyond | waveless) >> 63 == 0;
}

// Only the runs of labelled nodes are stored, since a field often covers little of a large map.
static void archive_labels(qy_archive *archive, qy_flow_field *field) {
  enum { BLOCK = 64 };
  bool reads = qy_archive_reads(archive);
  for (uint32_t first = 0; first < field->label_count && !archive->failed; first += BLOCK) {
    uint32_t count = field->label_count - first < BLOCK ? field->label_count - first : BLOCK;
    qy_label *labels = field->labels + first, any = 0;
    for (uint32_t i = 0; !reads && !any && i < count; i++) any = labels[i];
    bool is_used = any;
    qy_archive_bool(archive, &is_used);
    if (is_used) qy_archive_bytes(archive, labels, count * sizeof *labels);
    if (reads && is_used && !archive->copying)
      qy_archive_check(archive, have_known_waves(labels, count, field->waves.count), "a field");
  }
}

// Where edits give the nodes new numbers, a restored space has them already, and old labels would not fit it.
static bool is_about_to_be_cleared(const qy_flow_field *field) {
  if (field->space->kind->affected) return false;
  for (const qy_space *space = field->space; space->source; space = space->source)
    if (space->source_version != space->source->journal.version) return true;
  return field->version != field->space->journal.version;
}

void qy_flow_field_archive(qy_archive *archive, qy_space *space, qy_flow_field **field) {
  if (qy_archive_reads(archive)) *field = qy_flow_field_new(space);
  qy_flow_field *self = *field;
  if (!self) {
    qy_archive_fail(archive, "out of memory");
    return;
  }
  if (!qy_space_archive_version(archive, space, &self->version)) return;
  bool is_kept = self->labels && !is_about_to_be_cleared(self);
  qy_archive_bool(archive, &is_kept);
  if (!is_kept) return;
  archive_waves(archive, self);
  archive_labels(archive, self);
}
