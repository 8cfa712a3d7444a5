// A form shows before the script that sends it has arrived. One that is sent that early waits for
// the script, since the browser's own way of sending it would lead to an error page.

addEventListener("submit", (event) => {
  if (event.defaultPrevented || !event.target.matches("[method=post]")) return;
  event.preventDefault();
  addEventListener("load", () => event.target.requestSubmit());
});
