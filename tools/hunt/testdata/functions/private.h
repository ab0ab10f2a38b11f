struct document;
struct page;
struct secret;

struct document *document_new(void);
struct page *document_cover(struct document *d);
int page_width_ok(const struct page *p);
int page_ratio_bad(const struct page *p);
int secret_skipped(const struct secret *s);
int page_columns_ok(const struct page *p, unsigned count);
