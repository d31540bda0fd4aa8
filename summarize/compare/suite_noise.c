#include "summarize/compare/suite_noise.h"

// The changes of one quantity.
typedef VEC(Change *) Family;

// That of one round, so that scenarios with more runs do not look steadier.
static double round_variance(const Change *change) {
    return pow(change->estimate.standard_error, 2) * (double)change->runs;
}

static void moderate_family(Arena *arena, Family family) {
    double *logs = NEW_ARRAY(arena, double, family.len), most_degrees = 0;
    for (size_t i = 0; i < family.len; i++) {
        logs[i] = log(round_variance(family.items[i]));
        most_degrees = fmax(most_degrees, family.items[i]->estimate.degrees_of_freedom);
    }
    UsualNoise usual = fit_usual_noise((Sample){logs, family.len}, most_degrees);
    for (size_t i = 0; i < family.len; i++) {
        Change *change = family.items[i];
        change->moderation =
            moderation_of(usual, round_variance(change), change->estimate.degrees_of_freedom);
    }
}

void moderate_changes(Comparisons comparisons) {
    SCRATCH(scratch);
    Interner names = {0};
    VEC(Family) families = {0};
    for (size_t i = 0; i < comparisons.len; i++)
        EACH (QuantityChange, row, comparisons.items[i]->quantities) {
            if (!isnormal(round_variance(&row->relative)))
                continue;
            size_t id = intern(&scratch, &names, row->quantity->name);
            EXTEND(&scratch, &families, id + 1, (Family){0});
            PUSH(&scratch, &families.items[id], &row->relative);
        }
    EACH (const Family, family, families)
        moderate_family(&scratch, *family);
}

double p_in_suite(const Change *change) {
    if (!is_moderated(change->moderation) || change->p >= 1 - change->confidence)
        return change->p;
    return TESTS_OF_MODERATED *
           fmin(change->p, estimate_p(moderated(change->estimate, change->moderation)));
}
