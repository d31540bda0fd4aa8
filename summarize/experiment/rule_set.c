#include "summarize/experiment/rule_set.h"

#include "classify/loader.h"
#include "summarize/input/stream.h"
#include "summarize/judge/trust.h"
#include "summarize/measure/measure.h"

bool load_rule_set(Rules *rules, Strs names, Strs gates, RuleUse use, Error *error) {
    rules->load_text = read_text_file;
    if (use != RULES_AS_GIVEN && !rules_load(rules, S("names"), error))
        return false;
    if (use == RULES_WITH_BUCKETS && !rules_load(rules, S("libraries"), error))
        return false;
    EACH (const Str, name, names)
        if (!rules_load(rules, *name, error))
            return false;
    if (use == RULES_WITH_BUCKETS && !rules->bucket_rules.len &&
        !rules_load(rules, S("auto"), error))
        return false;
    EACH (const Str, gate, gates)
        if (!rules_add_gate(rules, *gate, error))
            return false;
    rules_finish(rules);
    return check_rules(rules, error) && check_allowances(rules, error);
}
