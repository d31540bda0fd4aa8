// A shop that loads a catalogue, serves requests, and dumps its heap while everything is alive.
//
// -DCACHE_PAGES makes it keep every page that it renders, and never evict one.
#include <gperftools/heap-profiler.h>

#include <cstring>

namespace shop {

constexpr size_t kProducts = 5000;
constexpr size_t kSessions = 500;
constexpr size_t kRequests = 4000;

// Calling `new` directly keeps the allocations in this program's frames, not in the library's.
class Blob {
  public:
    Blob() = default;
    Blob(const Blob &) = delete;
    Blob &operator=(const Blob &) = delete;
    ~Blob() {
        delete[] bytes_;
    }

    [[gnu::always_inline]] void fill(size_t size, char byte) {
        delete[] bytes_;
        bytes_ = new char[size];
        size_ = size;
        std::memset(bytes_, byte, size);
    }

    size_t size() const {
        return size_;
    }

  private:
    char *bytes_ = nullptr;
    size_t size_ = 0;
};

struct Catalogue {
    Blob descriptions[kProducts];
    Blob index;

    void load() {
        for (size_t id = 0; id < kProducts; id++)
            descriptions[id].fill(200 + id % 400, 'd');
    }

    void build_index() {
        index.fill(kProducts * 128, 0);
    }
};

struct SessionStore {
    Blob sessions[kSessions];

    void open(size_t user) {
        sessions[user % kSessions].fill(1024, 0);
    }
};

struct PageCache {
    Blob pages[kRequests];

    void remember(size_t request, const Blob &page) {
        pages[request].fill(page.size(), 'p');
    }
};

void render_page(const Blob &description, Blob &page) {
    page.fill(description.size() + 96, 'p');
}

void serve_requests(const Catalogue &catalogue, SessionStore &sessions,
                    [[maybe_unused]] PageCache &cache) {
    for (size_t request = 0; request < kRequests; request++) {
        if (request % 4 == 0)
            sessions.open(request / 4);
        Blob page;
        render_page(catalogue.descriptions[request * 7 % kProducts], page);
#ifdef CACHE_PAGES
        cache.remember(request, page);
#endif
    }
}

} // namespace shop

int main() {
    static shop::Catalogue catalogue;
    static shop::SessionStore sessions;
    static shop::PageCache cache;
    HeapProfilerStart("shop");
    catalogue.load();
    catalogue.build_index();
    shop::serve_requests(catalogue, sessions, cache);
    HeapProfilerDump("served");
    HeapProfilerStop();
}
