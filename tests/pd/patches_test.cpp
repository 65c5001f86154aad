// Every patch in the package opens without error and is laid out cleanly, by Pd's own measure.
#include <m_pd.h>

#include <g_canvas.h>
extern "C" {
#include <m_imp.h>
}

#include <algorithm>

#include "core/formats/file.h"
#include "tests/support/checks.h"
#include "tests/support/pd_host.h"

using namespace glia;
using namespace glia::test;

namespace {

struct Drawn {
  t_object* object;
  int left, top, right, bottom;

  std::string place() const { return formatted("({}, {})", object->te_xpix, object->te_ypix); }
  bool overlaps(const Drawn& other) const {
    return left + 1 < other.right && other.left + 1 < right && top + 2 < other.bottom &&
           other.top + 2 < bottom;
  }
  bool isCrossedBy(const t_linetraverser& cord) const {
    constexpr int points = 200;
    for (int point = 0; point <= points; ++point) {
      const int x = cord.tr_lx1 + (cord.tr_lx2 - cord.tr_lx1) * point / points;
      const int y = cord.tr_ly1 + (cord.tr_ly2 - cord.tr_ly1) * point / points;
      if (x > left + 2 && x < right - 2 && y > top + 2 && y < bottom - 2) return true;
    }
    return false;
  }
};

std::vector<Drawn> boxesOf(t_glist* canvas) {
  std::vector<Drawn> boxes;
  for (t_gobj* item = canvas->gl_list; item; item = item->g_next) {
    Drawn box{pd_checkobject(&item->g_pd)};
    if (!box.object || class_getname(item->g_pd) == std::string_view("cnv")) continue;
    gobj_getrect(item, canvas, &box.left, &box.top, &box.right, &box.bottom);
    boxes.push_back(box);
  }
  return boxes;
}

// In the window that opens first, cords must also keep clear of other boxes.
void checkLayout(t_glist* canvas, const std::string& where, bool isFront) {
  canvas_vis(canvas, 1);  // Pd measures text only in an open window
  const std::vector<Drawn> boxes = boxesOf(canvas);
  for (auto box = boxes.begin(); box != boxes.end(); ++box) {
    for (auto other = boxes.begin(); other != box; ++other) {
      if (box->overlaps(*other))
        BOOST_ERROR(where << ": " << box->place() << " overlaps " << other->place());
    }
    if (!isFront && box->object->te_type != T_TEXT) continue;
    t_linetraverser cord;
    for (linetraverser_start(&cord, canvas); linetraverser_next(&cord);) {
      if (cord.tr_ob == box->object || cord.tr_ob2 == box->object || !box->isCrossedBy(cord))
        continue;
      BOOST_ERROR(where << ": the cord from " << Drawn{cord.tr_ob}.place() << " crosses "
                        << box->place());
    }
  }
  canvas_vis(canvas, 0);
  for (const Drawn& box : boxes) {
    auto* inner = reinterpret_cast<t_glist*>(box.object);
    if (box.object->ob_pd != canvas_class || canvas_isabstraction(inner) || glist_isgraph(inner))
      continue;
    checkLayout(inner, where + "/" + inner->gl_name->s_name, false);
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(patches)

BOOST_AUTO_TEST_CASE(every_patch_opens_cleanly) {
  const auto package = buildFolder() / "glia";
  int opened = 0;
  for (const std::string& path : filesBelow(package)) {
    if (extensionOf(path) != ".pd") continue;
    const std::string name = path.substr(package.string().size() + 1);
    const Patch patch(path);
    auto* canvas = static_cast<t_glist*>(patch.canvas());
    advance(20);
    // An abstraction opened by itself lacks its arguments. Its help patch tries it with them.
    const bool isAbstraction = !contains(readFile(path), "#X declare");
    for (const std::string& error : takeErrors()) {
      if (!isAbstraction || contains(error, "couldn't create")) BOOST_ERROR(name << ": " << error);
    }
    checkLayout(canvas, name, !isAbstraction);
    ++opened;
  }
  BOOST_TEST(opened > 0);
}

BOOST_AUTO_TEST_SUITE_END()
