#include "api/context.h"
#include "core/error.h"
#include "core/process.h"
#include "core/util.h"

#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

void pl_compiled_release(plait_context *context, pl_compiled *compiled) {
    if (!compiled || atomic_fetch_sub(&compiled->users, 1) > 1)
        return;
    for (int i = 0; compiled->passes && i < compiled->plan->pass_count; i++) {
        pl_cpu_program_free(compiled->passes[i].on_cpu);
        pl_gpu_kernels_free(context->gpu, compiled->passes[i].on_gpu);
    }
    free(compiled->passes);
    pl_plan_free(compiled->plan);
    free(compiled);
}

/* Names are a few letters long, which is less than it takes to call strcmp. */
static bool same_name(const char *a, const char *b) {
    for (; *a == *b; a++, b++) {
        if (*a == '\0')
            return true;
    }
    return false;
}

bool pl_compiled_fits(const pl_compiled *compiled, const pl_binding *bindings, int count) {
    if (compiled->plan->binding_count != count)
        return false;
    for (int i = 0; i < count; i++) {
        const pl_binding *own = &compiled->bindings[i], *other = &bindings[i];
        if (own->role != other->role || own->type != other->type || own->shape != other->shape ||
            !same_name(own->name, other->name))
            return false;
    }
    return true;
}

static plait_status fill_in(plait_context *context, pl_compiled *compiled, const char *text,
                            const pl_binding *bindings, int count) {
    PL_TRY(pl_plan_build(text, bindings, count, &compiled->plan));
    pl_count(&context->counters, PLAIT_PLANS_BUILT, 1);
    char *names = (char *)&compiled->bindings[count];
    for (int i = 0; i < count; i++) {
        compiled->bindings[i] = bindings[i];
        compiled->bindings[i].name = names;
        names = stpcpy(names, bindings[i].name) + 1;
    }
    const pl_plan *plan = compiled->plan;
    compiled->passes = calloc((size_t)plan->pass_count + 1, sizeof *compiled->passes);
    if (!compiled->passes)
        return pl_no_memory();
    for (int i = 0; i < plan->pass_count; i++) {
        const pl_pass *pass = &plan->passes[i];
        if (context->gpu && pass->kind == PL_SCATTERS)
            PL_TRY(pl_gpu_accept_scatter(context->gpu, pass,
                                         plan->buffers[pass->whole.values_out].type));
        if (pass->kind != PL_OVER_ROWS)
            continue;
        /* Arithmetic on scalars alone is not worth a launch. */
        if (context->gpu && (!pass->on_scalars || pass->uses_buffers))
            PL_TRY(pl_gpu_accept(context->gpu, pass, &compiled->passes[i].on_gpu));
        else
            PL_TRY(pl_cpu_translate(&context->cpu, pass, &compiled->passes[i].on_cpu));
    }
    return PLAIT_OK;
}

static plait_status build(plait_context *context, const char *text, const pl_binding *bindings,
                          int count, pl_compiled **result) {
    pl_compiled *compiled =
        calloc(1, sizeof *compiled + (size_t)count * (sizeof *bindings + PLAIT_MAX_NAME + 1));
    if (!compiled)
        return pl_no_memory();
    compiled->users = 1;
    plait_status status = fill_in(context, compiled, text, bindings, count);
    if (status == PLAIT_OK)
        *result = compiled;
    else
        pl_compiled_release(context, compiled);
    return status;
}

static size_t nodes_in(const pl_compiled *compiled) {
    size_t nodes = 0;
    for (int i = 0; i < compiled->plan->pass_count; i++)
        nodes += (size_t)compiled->plan->passes[i].node_count;
    return nodes;
}

static pl_compiled *take_oldest(pl_cache *cache) {
    pl_compiled **oldest = NULL;
    for (size_t i = 0; i < PL_LENGTH(cache->buckets); i++) {
        for (pl_compiled **link = &cache->buckets[i]; *link; link = &(*link)->next) {
            if (!oldest || (*link)->last_used < (*oldest)->last_used)
                oldest = link;
        }
    }
    pl_compiled *taken = oldest ? *oldest : NULL;
    if (taken) {
        *oldest = taken->next;
        cache->count--;
        cache->nodes -= nodes_in(taken);
    }
    return taken;
}

static pl_compiled *use_if_same(pl_cache *cache, pl_compiled *compiled, const char *text,
                                const pl_binding *bindings, int count) {
    if (!compiled || !pl_compiled_fits(compiled, bindings, count) ||
        strcmp(compiled->plan->text, text) != 0)
        return NULL;
    compiled->last_used = ++cache->clock;
    compiled->users++;
    return cache->latest = compiled;
}

static pl_compiled **bucket_of(pl_cache *cache, const char *text, const pl_binding *bindings,
                               int count) {
    uint64_t hash = XXH3_64bits(text, strlen(text));
    for (int i = 0; i < count; i++)
        hash = hash * 131 + bindings[i].type;
    return &cache->buckets[hash % PL_LENGTH(cache->buckets)];
}

static pl_compiled *find(pl_cache *cache, const char *text, const pl_binding *bindings, int count) {
    if (use_if_same(cache, cache->latest, text, bindings, count))
        return cache->latest;
    pl_compiled *each = *bucket_of(cache, text, bindings, count);
    while (each && !use_if_same(cache, each, text, bindings, count))
        each = each->next;
    return each;
}

plait_status pl_cache_get(plait_context *context, const char *text, const pl_binding *bindings,
                          int count, pl_compiled **compiled) {
    pl_cache *cache = &context->cache;
    pl_lock();
    *compiled = find(cache, text, bindings, count);
    pl_unlock();
    if (*compiled)
        return PLAIT_OK;

    /* Built without the lock, so another thread may get there first. */
    pl_compiled *built, *unwanted;
    PL_TRY(build(context, text, bindings, count, &built));
    pl_lock();
    *compiled = find(cache, text, bindings, count);
    if (*compiled) {
        unwanted = built;
    } else {
        unwanted = NULL;
        cache->nodes += nodes_in(built);
        while (cache->count == PL_CACHED_PROGRAMS ||
               (cache->count > 0 && cache->nodes > PL_CACHED_NODES)) {
            pl_compiled *oldest = take_oldest(cache);
            oldest->next = unwanted;
            unwanted = oldest;
        }
        pl_compiled **bucket = bucket_of(cache, text, bindings, count);
        built->last_used = ++cache->clock;
        built->users++;
        built->next = *bucket;
        *compiled = *bucket = cache->latest = built;
        cache->count++;
    }
    pl_unlock();
    for (pl_compiled *next; unwanted; unwanted = next) {
        next = unwanted->next;
        pl_compiled_release(context, unwanted);
    }
    return PLAIT_OK;
}

void pl_cache_clear(plait_context *context) {
    while (context->cache.count > 0)
        pl_compiled_release(context, take_oldest(&context->cache));
}
