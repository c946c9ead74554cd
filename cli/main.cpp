#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <csignal>

#include "cli/commands/commands.hpp"
#include "cli/instruction_set.hpp"
#include "cli/parallel/mpi_environment.hpp"
#include "cli/parallel/sweep_ranks.hpp"
#include "cli/terminal.hpp"
#include "cli/usage.hpp"

namespace carom::cli {
namespace {

void add_settings(CLI::App& command, SceneRequest& request) {
  command.add_option("--set", request.settings, "Change a value of the scene, as in block2.mass=3; may be repeated")
      ->type_name("PATH=VALUE")
      ->option_text("PATH=VALUE")
      ->allow_extra_args(false);
}

void add_scene_options(CLI::App& command, SceneRequest& request) {
  request.scene = built_in_scenes().front().name;
  command
      .add_option("scene", request.scene, "A scene file, or a built-in scene's name (default: " + request.scene + ")")
      ->type_name("");
  add_settings(command, request);
}

CLI::Option* add_student(CLI::App& command, SceneRequest& request) {
  return command.add_option("--student", request.student, "Take this student's values from the scene's ranges")
      ->type_name("N");
}

void add_limits(CLI::App& command, SceneRequest& request) {
  command.add_option("--until", request.until, "End at this time, in place of the scene's duration")->type_name("T");
  command.add_option("--threads", request.threads, "Use at most this many threads (default: every core)")
      ->check(CLI::Range(1, 1024).description(""))
      ->type_name("N");
}

void add_contacts(CLI::App& command, std::string& contacts) {
  command.add_option("--contacts", contacts, "Use this contact model, whatever the scene says")->type_name("hard|soft");
}

/// All but the plot, which a sweep has a use of its own for.
void add_outputs(CLI::App& command, Outputs& outputs) {
  command
      .add_option("--final", outputs.final,
                  "Write each body's state at the end: .csv, .data, .dump, .lammpstrj, .xyz, .vtp or .toml")
      ->type_name("FILE");
  command.add_option("--events", outputs.events, "Write each collision")->type_name("FILE.csv");
  command.add_option("--series", outputs.series, "Write the energies, the momentum and watched values over time")
      ->type_name("FILE.csv");
  command
      .add_option("--trajectory", outputs.trajectory,
                  "Write the bodies over time: .csv, .dump, .lammpstrj, .xyz or .pvd")
      ->type_name("FILE");
  command.add_option("--movie", outputs.movie, "Film the run")->type_name("FILE.gif");
  command
      .add_option("--walls", outputs.walls,
                  "Map the load and wear of meshes and polylines: .pvd, or .svg for a picture")
      ->type_name("FILE");
  command
      .add_option("--network", outputs.network, "Write each contact's point, normal and force at the end: .csv or .vtp")
      ->type_name("FILE");
  command.add_option("--fields", outputs.fields, "Write the packing, velocity and stress on a grid, over time")
      ->type_name("FILE.pvd");
  command.add_option("--cell", outputs.cell, "The size of that grid's cells (default: three mean diameters)")
      ->type_name("SIZE");
  command.add_option("--rdf", outputs.rdf, "Write the radial distribution function at the end")->type_name("FILE.csv");
  command.add_option("--every", outputs.every, "The time between rows or frames (default: 100 to 1,000 in the run)")
      ->type_name("DT");
}

void add_run_options(CLI::App& command, RunRequest& request) {
  add_limits(command, request.source);
  Outputs& outputs = request.outputs;
  add_contacts(command, request.contacts);
  command.add_flag("--json", request.json, "Print the whole summary as JSON");
  add_outputs(command, outputs);
  command.add_option("--plot", outputs.plot, "Draw the watched values, or else the energies")->type_name("FILE.svg");
  command.add_option("--against", outputs.against, "Draw them against this value, and not the time; -PATH negates it")
      ->type_name("PATH");
  command.add_option("--watch", outputs.watch, "Add a value to the summary, the series and the plot; may be repeated")
      ->type_name("PATH")
      ->option_text("PATH")
      ->allow_extra_args(false);
  command
      .add_option("--checkpoint", request.checkpoint, "Save the run as it goes, at its end and when it is interrupted")
      ->type_name("FILE");
  command
      .add_option("--checkpoint-every", request.checkpoint_every,
                  "The simulated time between checkpoints (default: ten minutes of real time)")
      ->type_name("DT");
  command.add_flag("--overwrite", outputs.overwrite,
                   "Let the files named replace a checkpoint, a scene, or those of a variant's parent");
}

void add_run(CLI::App& app, RunRequest& request, int& status) {
  CLI::App& command = *app.add_subcommand("run", "Run a scene and print its summary");
  add_scene_options(command, request.source);
  add_student(command, request.source);
  add_run_options(command, request);
  command.footer(
      "Examples:\n"
      "  carom run pi --set big.mass=1e8\n"
      "  carom run --contacts soft --events hits.csv\n"
      "  carom run mine.toml --series out.csv --every 0.01 --watch block1.position");
  command.callback([&] { status = run(request); });
}

void add_resume(CLI::App& app, RunRequest& request, int& status) {
  CLI::App& command = *app.add_subcommand("resume", "Go on from a checkpoint, into the same outputs");
  command.add_option("file", request.source.scene, "A file that --checkpoint wrote")->required()->type_name("");
  add_settings(command, request.source);
  add_run_options(command, request);
  command.get_option("--until")->description("End at this time, in place of the run's own end");
  command.footer(
      "Options that are left out stay as the run had them. But with --set or --contacts\n"
      "it is a variant, which writes only the files that are named now.\n\n"
      "Examples:\n"
      "  carom resume run.ckpt\n"
      "  carom resume run.ckpt --until 60 --set contact.friction=0.2 --checkpoint later.ckpt");
  command.callback([&] { status = resume(request); });
}

void add_compare(CLI::App& app, CompareRequest& request, int& status) {
  CLI::App& command = *app.add_subcommand("compare", "Show soft contacts nearing hard ones as the stiffness rises");
  add_scene_options(command, request.source);
  add_limits(command, request.source);
  command
      .add_option("--stiffness", request.stiffnesses, "The stiffnesses to try (default: five, each ten times the last)")
      ->delimiter(',')
      ->type_name("A,B,C")
      ->allow_extra_args(false);
  command.callback([&] { status = compare(request); });
}

void take_checkpoints_too(CLI::App& command) {
  command.get_option("scene")->description("A scene file, a built-in scene's name, or a checkpoint to go on from");
}

void add_sweep(CLI::App& app, SweepRequest& request, int& status) {
  CLI::App& command = *app.add_subcommand("sweep", "Run a scene with many values, and print a CSV row for each run");
  SweepOptions& options = request.options;
  add_scene_options(command, request.source);
  take_checkpoints_too(command);
  command.add_option("--vary", request.vary, "Try FROM:TO:COUNT, FROM:TO:COUNT:log or A,B,C; may be repeated")
      ->type_name("PATH=VALUES");
  command.add_option("--watch", options.outputs.watch, "Add a value at the run's end to the table; may be repeated")
      ->type_name("PATH");
  command.add_option("--repeat", options.repeats, "Run each with this many seeds, and give means and standard errors")
      ->check(CLI::Range(1, 1'000'000).description(""))
      ->type_name("N");
  add_limits(command, request.source);
  add_contacts(command, request.contacts);
  command.add_option("--plot", request.plots, "Draw the watched values against the first varied number, or each run's")
      ->type_name("FILE.svg")
      ->option_text("FILE.svg")
      ->allow_extra_args(false);
  command.add_option("--against", options.outputs.against, "Draw each run's against this value; -PATH negates it")
      ->type_name("PATH");
  add_outputs(command, options.outputs);
  command.add_option("--checkpoint", options.checkpoint, "Save each run at its end")->type_name("FILE");
  command.add_flag("--overwrite", options.outputs.overwrite,
                   "Let the files named replace a checkpoint, a scene, or those of a variant's parent");
  command.footer(
      "In the name of a file, {run} stands for the number of the run, from 1.\n\n"
      "Examples:\n"
      "  carom sweep pi --vary big.mass=1:1e6:4:log --watch collisions\n"
      "  carom sweep --vary block2.mass=0.5:5:10 --vary run.contacts=hard,soft --watch block2.speed --plot speed.svg\n"
      "  carom sweep sand-pile --vary contact.friction=0.3,0.6 --repeat 4 --watch bodies --final 'heap_{run}.csv'");
  command.callback([&] { status = sweep(request); });
}

void add_fit(CLI::App& app, FitRequest& request, int& status) {
  CLI::App& command = *app.add_subcommand("fit", "Find the settings at which a scene gives measured values");
  add_scene_options(command, request.source);
  take_checkpoints_too(command);
  command.add_option("--vary", request.vary, "Look for this setting in LOW:HIGH or LOW:HIGH:log; may be repeated")
      ->required()
      ->type_name("PATH=LOW:HIGH");
  command.add_option("--target", request.targets, "The run is to end with VALUE, or VALUE+-TOLERANCE; may be repeated")
      ->required()
      ->type_name("PATH=VALUE");
  const auto count = CLI::Range(std::size_t{1}, Fit::most_runs).description("");
  command.add_option("--runs", request.options.runs, "Make at most this many runs (default: 20, and 20 a setting)")
      ->check(count)
      ->type_name("N");
  command.add_option("--batch", request.options.batch, "Make this many runs at a time (default: 2, and 2 a setting)")
      ->check(count)
      ->type_name("N");
  add_limits(command, request.source);
  add_contacts(command, request.contacts);
  command.add_flag("--json", request.json, "Print the result as JSON");
  command.add_option("--table", request.table, "Write each run's settings and results")->type_name("FILE.csv");
  command.footer(
      "The exit status is 3 if the targets were not met.\n\n"
      "Example:\n"
      "  carom fit colliding-blocks --until 2 --vary block2.mass=0.5:5 --target block2.speed=1");
  command.callback([&] { status = fit(request); });
}

void add_answers(CLI::App& app, AnswersRequest& request, int& status) {
  CLI::App& command = *app.add_subcommand("answers", "Print the answer key to a scene's questions as CSV");
  add_scene_options(command, request.source);
  command.add_option("--students", request.students, "Give a row to each student from 1 to this (default: 30)")
      ->check(CLI::Range(1, 100'000).description(""))
      ->type_name("N")
      ->excludes(add_student(command, request.source));
  command.footer("Example:\n  carom answers lesson-recoil --students 28 > key.csv");
  command.callback([&] { status = answers(request); });
}

void add_console(CLI::App& app, SceneRequest& request, int& status) {
  CLI::App& command = *app.add_subcommand("console", "Steer a scene with the lab's terminal, from standard input");
  add_scene_options(command, request);
  take_checkpoints_too(command);
  command.footer("Example:\n  echo 'block2.mass = 1/2; next; block2.velocity' | carom console");
  command.callback([&] { status = console(request); });
}

void add_lab(CLI::App& app, LabRequest& request, int& status) {
  CLI::App& command = *app.add_subcommand("lab", "Watch and play with a scene in the browser");
  add_scene_options(command, request.source);
  CLI::Option* port =
      command
          .add_option("--port", request.port, "Serve on this port of 127.0.0.1 (default: 8137, or any that is free)")
          ->check(CLI::Range(0, 65535).description(""))
          ->type_name("N");
  command.add_flag("--no-open", request.no_open, "Print the address, but do not open a browser");
  command.add_option("--export", request.file, "Write the lab and the scene as one file that works offline")
      ->type_name("FILE.html")
      ->excludes(port);
  command.callback([&] { status = lab(request); });
}

void add_scenes(CLI::App& app, ScenesRequest& request, int& status) {
  CLI::App& command = *app.add_subcommand("scenes", "List the built-in scenes, or print one to start from");
  CLI::Option* name = command.add_option("name", request.name, "The scene to print")->type_name("");
  command.add_flag("--keys", request.keys, "Print every key that a scene file can have")->excludes(name);
  command.callback([&] { status = scenes(request); });
}

Usage usage_of(const CLI::App& app) {
  Usage usage{app.get_name(), app.get_description(), app.get_footer()};
  for (const CLI::Option* option : app.get_options()) {
    if (option == app.get_help_ptr()) continue;
    const std::string type = option->get_items_expected_max() > 0 ? option->get_type_name() : "";
    usage.arguments.push_back({option->get_name(), type, option->get_description(), option->get_required()});
  }
  for (const CLI::App* command : app.get_subcommands({})) usage.commands.push_back(usage_of(*command));
  return usage;
}

/// A flag that prints a document made from the options, and does nothing else.
void add_document(CLI::App& app, const char* flag, const char* help, std::string (*write)(const Usage&)) {
  app.add_flag_callback(flag, [&app, write] { throw CLI::CallForVersion(write(usage_of(app)), status::done); }, help);
}

/// Scripts read the version, so it has standard output to itself.
[[noreturn]] void print_version() {
  (void)std::puts("carom " CAROM_VERSION);
  (void)std::fflush(stdout);
  fmt::print(stderr, "{}", missing_parts());
  throw CLI::Success();
}

[[noreturn]] void refuse_extra(const CLI::App& app) {
  const std::string word = app.remaining(true).front();
  const auto chosen = app.get_subcommands();
  if (!chosen.empty())
    throw InputError(fmt::format("{} was not expected. See `carom {} --help`.", word, chosen[0]->get_name()));
  if (word == "help") throw InputError("help is not a command. Say `carom --help`, or `carom COMMAND --help`.");
  throw InputError(fmt::format("{0} is not a command. For a scene, say `carom run {0}`; or see `carom --help`.", word));
}

int dispatch(int argc, char** argv) {
  CLI::App app("Carom: colliding blocks, discs, polygons and spheres, by exact impacts or by spring forces.", "carom");
  app.add_flag_callback("--version", print_version, "Print the version, and what this build lacks");
  add_document(app, "--man-page", "Print the man page", man_page);
  add_document(app, "--bash-completion", "Print the script that lets bash complete these words", bash_completion);
  app.get_formatter()->column_width(26);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app.require_subcommand(0, 1);

  int status = status::done;
  RunRequest run_request;
  RunRequest resume_request;
  CompareRequest compare_request;
  SweepRequest sweep_request;
  FitRequest fit_request;
  AnswersRequest answers_request;
  ScenesRequest scenes_request;
  SceneRequest console_request;
  LabRequest lab_request;
  add_run(app, run_request, status);
  add_resume(app, resume_request, status);
  add_lab(app, lab_request, status);
  add_console(app, console_request, status);
  add_compare(app, compare_request, status);
  add_sweep(app, sweep_request, status);
  add_fit(app, fit_request, status);
  add_answers(app, answers_request, status);
  add_scenes(app, scenes_request, status);
  app.footer(
      "Start with `carom run`, and see `carom COMMAND --help`.\n"
      "Exit status: 0 done, 2 bad input, 3 the run failed or its books do not balance, 130 interrupted.");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request_for_help) {
    status = app.exit(request_for_help);
    flush_standard_output();
    return status;
  } catch (const CLI::ExtrasError&) {
    refuse_extra(app);
  } catch (const CLI::ParseError& error) {
    const auto chosen = app.get_subcommands();
    throw InputError(
        fmt::format("{}. See `carom {}--help`.", error.what(), chosen.empty() ? "" : chosen[0]->get_name() + " "));
  }
  if (app.get_subcommands().empty()) fmt::print("{}", app.help());
  flush_standard_output();
  return status;
}

int report(const char* message, int status) {
  (void)std::fprintf(stderr, "carom: %s\n", message);
  return status;
}

template <class Job>
int status_of(const Job& job) {
  try {
    return job();
  } catch (const InputError& error) {
    return report(error.what(), status::bad_input);
  } catch (const std::bad_alloc&) {
    return report("out of memory. Use fewer bodies.", status::failed);
  } catch (const std::exception& error) {
    return report(error.what(), status::failed);
  }
}

/// Rank 0 alone acts on the command line, and speaks for all.
int take_part(int argc, char** argv) {
  limit_instruction_set();
  const MpiEnvironment mpi;
  Ranks* const ranks = MpiEnvironment::ranks();
  if (ranks != nullptr && !have_one_command_line(*ranks, {argv + 1, argv + argc})) {
    if (ranks->rank() != 0)
      return status::done;  // a launcher ends all ranks at the first failure, before rank 0 has spoken
    throw InputError(
        "the ranks were given different command lines, but they make one run together. Give them all the same, or "
        "start each run with an mpirun of its own.");
  }
  if (ranks == nullptr || ranks->rank() == 0) {
    const int status = status_of([&] { return dispatch(argc, argv); });
    if (ranks != nullptr) dismiss(*ranks);
    return status;
  }

  catch_interrupts();  // rank 0 needs this rank for its last checkpoint
  try {
    while (follow(*ranks) == call_to_sweep) dispatch(argc, argv);
  } catch (const std::exception& error) {
    ranks->abort(error.what());
  }
  return status::done;
}

}  // namespace
}  // namespace carom::cli

int main(int argc, char** argv) {
  (void)std::signal(SIGXFSZ, SIG_IGN);  // a file size limit is then a failed write like any other
  return carom::cli::status_of([&] { return carom::cli::take_part(argc, argv); });
}
