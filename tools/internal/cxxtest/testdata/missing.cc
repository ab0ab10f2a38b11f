namespace shop {

struct Shelf {
  int count(const char *) const;
};

struct Till {
  virtual ~Till();
  virtual void open();
  Till();
};

Till::Till() = default;
Till::~Till() = default;
int stock() { return Shelf().count("tea"); }

} // namespace shop

int main() {
  shop::Till till;
  return shop::stock();
}
