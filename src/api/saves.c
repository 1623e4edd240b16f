// Saving, restoring and cloning.
#include "api/worlds.h"

static bool is_in_use(const qy_world *world, const quarry_machine *machine) {
  for (size_t i = 0; i < world->agents.count; i++)
    if (world->agents.items[i].mind && world->agents.items[i].mind->brain == machine->brain) return true;
  return false;
}

// A machine that nobody has any longer may share its name with the one that replaced it. A world that is
// being restored may use any.
static bool check_names(const quarry_world *world, quarry_error *error) {
  quarry_machine *const *machines = world->machines.items;
  for (size_t i = 0; i < world->machines.count; i++)
    for (size_t k = 0; k < i; k++)
      if (strcmp(machines[i]->name, machines[k]->name) == 0 &&
          (!world->inner || (is_in_use(world->inner, machines[i]) && is_in_use(world->inner, machines[k]))))
        return qy_api_invalid(error, "two machines are called '%s', so a save could not tell them apart",
                              machines[i]->name);
  return true;
}

// The caller frees `names`.
static bool list_names(const quarry_world *world, qy_named *named, quarry_error *error) {
  qy_name *names = qy_calloc(world->machines.count + 1, sizeof *names);
  if (!names) return qy_api_no_memory(error);
  for (size_t i = 0; i < world->machines.count; i++)
    names[i] = (qy_name){world->machines.items[i]->name, world->machines.items[i]->brain};
  *named = (qy_named){names, world->machines.count};
  return true;
}

static bool may_copy(const quarry_world *world, quarry_error *error) {
  return qy_api_given(world, "the world", error) &&
         (!world->inner->busy || qy_api_fail(error, QUARRY_BUSY, "a world cannot be copied from its tasks"));
}

void *quarry_world_save(quarry_world *world, size_t *size, quarry_error *error) {
  qy_save_options options = {0};
  if (!may_copy(world, error) || !qy_api_given(size, "the size", error) || !check_names(world, error) ||
      !list_names(world, &options.named, error))
    return NULL;
  qy_error cause;
  void *bytes = qy_world_save(world->inner, &options, size, &cause);
  qy_free((void *)options.named.names);
  if (!bytes) return qy_api_relay(error, &cause), NULL;
  qy_api_count_objects(1);
  return bytes;
}

void quarry_save_free(void *bytes) { qy_api_free_object(bytes); }

static bool keep_machines(quarry_world *world, quarry_machine *const *machines, size_t count,
                          quarry_error *error) {
  enum { MOST_MACHINES = 1 << 16 };
  bool kept = qy_api_list(machines, count, MOST_MACHINES, "machines", error);
  for (size_t i = 0; kept && i < count; i++)
    kept = qy_api_given(machines[i], "a machine", error) && qy_api_keep_machine(world, machines[i], error);
  return kept;
}

static quarry_world *open_copy(quarry_world *world, unsigned events, quarry_error *error) {
  world->space = qy_api_wrap_space(qy_space_retain(world->inner->space), NULL, NULL, error);
  return world->space ? qy_api_open_world(world, events, error) : (quarry_world_free(world), NULL);
}

quarry_world *quarry_world_restore(const void *bytes, size_t size, quarry_machine *const *machines,
                                   size_t machine_count, const quarry_world_options *options,
                                   quarry_error *error) {
  quarry_world_options given = options ? *options : quarry_world_defaults();
  qy_save_options chosen = {.threads = given.threads};
  quarry_world *world =
      qy_api_given(bytes, "the save", error) ? qy_api_new_world(&given, &chosen.host, error) : NULL;
  if (!world || !keep_machines(world, machines, machine_count, error) || !check_names(world, error) ||
      !list_names(world, &chosen.named, error))
    return quarry_world_free(world), NULL;
  qy_error cause;
  world->inner = qy_world_restore(bytes, size, &chosen, &cause);
  qy_free((void *)chosen.named.names);
  if (!world->inner) {
    qy_api_relay(error, &cause);
    if (error && error->code == QUARRY_INVALID) error->code = QUARRY_BAD_SAVE;
    return quarry_world_free(world), NULL;
  }
  qy_world_stop(world->inner, NULL, &cause); // a script may have ended the run, which a game cannot undo
  return open_copy(world, qy_api_usual_events(), error);
}

quarry_world *quarry_world_clone(quarry_world *world, const quarry_world_options *options,
                                 quarry_error *error) {
  if (!may_copy(world, error)) return NULL;
  quarry_world_options given = quarry_world_defaults();
  given.threads = world->inner->options.threads;
  given.run_tasks = world->run_tasks;
  given.context = world->context;
  if (options) given = *options;
  qy_save_options chosen = {.threads = given.threads};
  quarry_world *clone = qy_api_new_world(&given, &chosen.host, error);
  if (!clone || !keep_machines(clone, world->machines.items, world->machines.count, error))
    return quarry_world_free(clone), NULL;
  qy_error cause;
  clone->inner = qy_world_clone(world->inner, &chosen, &cause);
  if (!clone->inner) return qy_api_relay(error, &cause), quarry_world_free(clone), NULL;
  return open_copy(clone, world->wanted, error);
}
