// Runs after PyPokerGUI's poker.js, and adds to what its `updater` does with each message.
"use strict";

const DOUBLE_CLICK = 600; // milliseconds, a little over what systems allow between the two clicks
let resting = null; // a timer, which runs from each press of a button

// In place of poker.js's own, which leaves out a name that was typed but not registered.
function startGame() {
  updater.socket.send(JSON.stringify({ type: "action_start_game", name: $("#message").val() }));
  rest();
}

/** Waits out a double click, whose second half would answer whatever is asked next. */
function rest() {
  clearTimeout(resting);
  resting = setTimeout(() => {
    resting = null;
    enableAnswers();
  }, DOUBLE_CLICK);
  enableAnswers();
}

function enableAnswers() {
  const isReady = !resting && updater.socket.readyState === WebSocket.OPEN;
  $("#poker_game").find("button, :radio").prop("disabled", !isReady);
}

function after(method, more) {
  const original = updater[method];
  updater[method] = (message) => {
    original(message);
    more(message);
  };
}

function showProblem(text) {
  $("#problem").remove();
  if (text) {
    $('<p id="problem" class="alert alert-danger" role="alert">').text(text).prependTo("#input_box");
  }
}

function prepareForm(form, { turn, sizes, only_size }) {
  const { elements } = form;
  if (elements.turn.value === String(turn)) return; // asked again: keep what was entered
  form.reset();
  elements.turn.value = turn;
  elements.amount.placeholder = sizes || "No raise now";
  elements.amount.value = only_size ? sizes : "";
}

after("start", () => {
  updater.socket.addEventListener("close", () => {
    $("#container :submit, #play_again").prop("disabled", true);
    showProblem("The connection to arena gui has ended. If it is running, reload this page.");
  });
});

after("updateConfig", (message) => {
  $("#start_game_form :submit").prop("disabled", false);
  $("#registration_form :submit").prop("disabled", Boolean(message.registered));
  showProblem(message.problem);
});

after("startGame", () => {
  const form = $("#declare_action_form").append('<input type="hidden" name="turn">');
  form.find("[name=amount]").on("input", () => form.find("[value=raise]").prop("checked", true));
  $('<button id="play_again" type="button" class="btn btn-success">Play again</button>')
    .hide()
    .on("click", startGame)
    .appendTo("#input_box");
  $("#info_box").append('<div id="notes"></div>');
  form.on("submit", rest);
  enableAnswers();
});

after("updateGame", ({ content, notes_html, question, problem }) => {
  const form = $("#declare_action_form").toggle(Boolean(question));
  if (question) {
    prepareForm(form[0], question);
  } else if (content.update_type === "ask_message") {
    $("#event_box").html('<h3 class="text-muted">Waiting for the others…</h3>');
  }
  $("#notes").html(notes_html);
  $("#play_again").toggle(content.update_type === "game_result_message");
  showProblem(problem);
  $("#input_box :submit:visible, #play_again:visible")[0]?.scrollIntoView({ block: "nearest" });
});
