#include <fcntl.h>
#include <fmt/core.h>
#include <httplib.h>
#include <spawn.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "cli/commands/commands.hpp"
#include "cli/terminal.hpp"

namespace carom::cli {
namespace {

constexpr int usual_port = 8137;
constexpr const char* loopback = "127.0.0.1";

/// The page, with the scene as a JSON string in the element that waits for it.
std::string page_with(const std::string& scene_text) {
  std::string json;
  for (const char letter : to_string(Value(scene_text)))
    json += letter == '<' ? std::string("\\u003C") : std::string(1, letter);
  constexpr std::string_view opening = R"(<script id="given-scene" type="application/json">)";
  std::string page(lab_page());
  const std::size_t start = page.rfind(opening) + opening.size();
  return page.replace(start, page.find("</script>", start) - start, json);
}

void open_browser(std::string address) {
  std::string opener = "xdg-open";
  std::array<char*, 3> arguments{opener.data(), address.data(), nullptr};
  posix_spawn_file_actions_t silence;
  posix_spawn_file_actions_init(&silence);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&silence, stream, "/dev/null", O_WRONLY, 0);
  (void)std::signal(SIGCHLD, SIG_IGN);
  pid_t child = 0;
  if (posix_spawnp(&child, opener.c_str(), &silence, nullptr, arguments.data(), environ) != 0) {
    fmt::print(stderr, "carom: found no browser to open; open the address yourself.\n");
  }
  posix_spawn_file_actions_destroy(&silence);
}

int bind_port(httplib::Server& server, std::optional<int> wanted) {
  // The library's own options would let two labs share a port.
  server.set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  const int port = wanted.value_or(usual_port);
  if (port != 0 && server.bind_to_port(loopback, port)) return port;
  const int free_port = wanted.value_or(0) == 0 ? server.bind_to_any_port(loopback) : -1;
  if (free_port < 0)
    throw InputError(
        fmt::format("port {} is in use or not allowed. Choose another with --port, or leave it out.", port));
  return free_port;
}

void serve(const std::string& page, const LabRequest& request) {
  httplib::Server server;
  // The library trusts a Range header, even past the end of what it sends. A server may ignore it, and send the whole.
  server.set_pre_routing_handler([](const httplib::Request& asked, httplib::Response& /*response*/) {
    const_cast<httplib::Request&>(asked).ranges.clear();
    return httplib::Server::HandlerResponse::Unhandled;
  });
  server.Get("/", [&](const httplib::Request& asked, httplib::Response& response) {
    // Another site could point its own name at this address and read the scene.
    const std::string host = asked.get_header_value("Host");
    const std::string name = host.substr(0, host.rfind(':'));
    if (name != loopback && name != "localhost") {
      response.status = 403;
      return;
    }
    response.set_header("Cache-Control", "no-store");
    // A provider is sent as it is. Plain content would first be compressed, which takes seconds.
    response.set_content_provider(page.size(), "text/html; charset=utf-8",
                                  [&](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
                                    return sink.write(page.data() + offset, length);
                                  });
  });
  const std::string address = fmt::format("http://{}:{}/", loopback, bind_port(server, request.port));
  fmt::print("The lab is at {}\n", address);
  flush_standard_output();
  fmt::print(stderr, "Press Ctrl-C to stop serving it. A page that is open goes on working.\n");
  if (!request.no_open) open_browser(address);
  if (!server.listen_after_bind()) throw RunError("the lab's server failed.");
}

}  // namespace

int lab(const LabRequest& request) {
  const std::string text = portable_scene_text(request.source.scene, request.source.settings);
  if (lab_page().empty()) {
    throw InputError(
        "this build has no lab, which needs emscripten and npm. Run `./run lab`, or configure with -DCAROM_LAB=ON.");
  }
  const std::string page = page_with(text);
  if (request.file.empty()) {
    serve(page, request);
  } else {
    if (!request.file.ends_with(".html") && !request.file.ends_with(".htm")) {
      throw InputError(fmt::format("--export {}: a browser needs the name to end in .html.", request.file));
    }
    write_file(request.file, page);
    fmt::print("Wrote {} ({:.1f} MB). It works offline, in any folder.\n", request.file,
               static_cast<double>(page.size()) / 1e6);
  }
  return status::done;
}

}  // namespace carom::cli
