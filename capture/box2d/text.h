
/* Memory and text */

typedef struct PlcList {
    void *items;
    size_t count, room;
} PlcList;

typedef struct PlcLoss {
    const char *what;
    int count;
} PlcLoss;

/* A body that was found. */
typedef struct PlcBody {
    b2BodyId id;
    /* Where its name starts in `names`, and that name once all are there. */
    size_t name_start;
    const char *name;
    /* Its number among those of that name, and the spaces that set a mention of it apart. */
    int member, padding;
} PlcBody;

typedef struct PlcWriter {
    PlcList text, names, losses, bodies, joints, shapes, ordered;
    bool out_of_memory;
    /* How many of the game's units make a metre. */
    float unit;
    /* The least speed at which any body counts as still. */
    float sleep_speed;
    /* The categories that any shape has. */
    uint64_t categories;
    bool sleeps;
} PlcWriter;

/* Makes room for `count` more items, and returns the first; NULL if memory has run out. */
static inline void *plc_extend(PlcWriter *w, PlcList *list, size_t count, size_t size) {
    if (list->count + count >= list->room) {
        size_t room = 2 * (list->count + count) + 16;
        void *items = realloc(list->items, room * size);
        if (!items) {
            w->out_of_memory = true;
            return NULL;
        }
        list->items = items;
        list->room = room;
    }
    list->count += count;
    return (char *)list->items + (list->count - count) * size;
}

static inline void plc_append(PlcWriter *w, PlcList *list, const void *items, size_t count, size_t size) {
    void *place = plc_extend(w, list, count, size);
    if (place) memcpy(place, items, count * size);
}

/* `count` may be whether there is one. */
static inline void plc_lose(PlcWriter *w, const char *what, int count) {
    PlcLoss loss = {what, count}, *known = (PlcLoss *)w->losses.items;
    if (count <= 0) return;
    for (size_t i = 0; i < w->losses.count; i++) {
        if (strcmp(known[i].what, what) == 0) {
            known[i].count += count;
            return;
        }
    }
    plc_append(w, &w->losses, &loss, 1, sizeof loss);
}

static inline void plc_put(PlcWriter *w, const char *text) {
    plc_append(w, &w->text, text, strlen(text), 1);
}

/* Each of these writes `before`, and then a value. */

static inline void plc_whole(PlcWriter *w, const char *before, int value) {
    char text[16];
    snprintf(text, sizeof text, "%d", value);
    plc_put(w, before);
    plc_put(w, text);
}

static inline void plc_bits(PlcWriter *w, const char *before, uint32_t value) {
    char text[16];
    snprintf(text, sizeof text, "0x%lx", (unsigned long)value);
    plc_put(w, before);
    plc_put(w, text);
}

/* With the fewest digits that read back as the same float. Nine always do. */
static inline void plc_number(PlcWriter *w, const char *before, float value) {
    char text[40];
    bool has_point = false;
    if (!isfinite(value)) {
        plc_lose(w, "numbers that are not finite, as 0 or the largest float", 1);
        value = isnan(value) ? 0.0f : value > 0.0f ? FLT_MAX : -FLT_MAX;
    }
    for (int digits = 6; digits <= 9; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, (double)value);
        if ((float)strtod(text, NULL) == value) break;
    }
    plc_put(w, before);
    /* The game's locale may have a comma, or several bytes, for the point. */
    for (const char *at = text; *at; at++) {
        if (strchr("0123456789+-e", *at)) {
            plc_append(w, &w->text, at, 1, 1);
        } else if (!has_point) {
            plc_put(w, ".");
            has_point = true;
        }
    }
}

static inline void plc_unless(PlcWriter *w, const char *before, float value, float usual) {
    if (value != usual) plc_number(w, before, value);
}

static inline void plc_pair(PlcWriter *w, const char *before, float x, float y) {
    plc_put(w, before);
    plc_number(w, "(", x);
    plc_number(w, ", ", y);
    plc_put(w, ")");
}

/* In metres. */
static inline void plc_vector(PlcWriter *w, const char *before, b2Vec2 vector) {
    plc_pair(w, before, vector.x / w->unit, vector.y / w->unit);
}

static inline bool plc_same(b2Vec2 a, b2Vec2 b) {
    return a.x == b.x && a.y == b.y;
}

/* The bytes of the UTF-8 character at `text`; 0 if they are none. */
static inline int plc_character(const unsigned char *text) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    int size = text[0] >= 0xf8 ? 0 : text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : text[0] >= 0xc0 ? 2 : 0;
    uint32_t code = text[0] & (0x7fu >> size);
    if (text[0] < 0x80) return 1;
    for (int i = 1; i < size; i++) {
        if ((text[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (text[i] & 0x3fu);
    }
    return code >= least[size] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff) ? size : 0;
}

/* Adds a name to `names`, as it stands between a scenario's quotes. */
static inline void plc_add_name(PlcWriter *w, const char *name) {
    const unsigned char *at = (const unsigned char *)name;
    bool is_broken = false;
    while (*at) {
        int size = plc_character(at);
        if (size == 0 || *at < 0x20 || *at == '"' || *at == '\\') {
            char escape[16];
            snprintf(escape, sizeof escape, "\\u{%x}", size ? (unsigned)*at : 0xfffdu);
            plc_append(w, &w->names, escape, strlen(escape), 1);
        } else {
            plc_append(w, &w->names, at, (size_t)size, 1);
        }
        /* Box2D cuts a long name, even within a character. */
        is_broken = is_broken || size == 0;
        at += size ? size : 1;
    }
    plc_append(w, &w->names, "", 1, 1);
    plc_lose(w, "names that are not UTF-8, with U+FFFD for each stray byte", is_broken);
}
