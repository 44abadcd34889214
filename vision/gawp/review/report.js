// Keeps each clip to its own seconds of the annotated video, and adds slow motion and single frames.

const SLOW = 0.25;
const FRAME_SECONDS = Number(document.body.dataset.frame);

for (const video of document.querySelectorAll("video[data-start]")) {
  const [start, end] = [Number(video.dataset.start), Number(video.dataset.end)];
  video.onplay = () => {
    for (const other of document.querySelectorAll("video")) if (other !== video) other.pause();
    if (video.currentTime < start - 1 || video.currentTime >= end - FRAME_SECONDS) video.currentTime = start;
  };
  video.ontimeupdate = () => video.currentTime >= end && video.pause();

  const step = (frames) => () => {
    video.pause();
    video.preload = "auto";
    video.currentTime = (video.readyState ? video.currentTime : start) + frames * FRAME_SECONDS;
  };
  const slow = ({ target }) => {
    video.defaultPlaybackRate = video.playbackRate = video.playbackRate === 1 ? SLOW : 1;
    target.setAttribute("aria-pressed", video.playbackRate === SLOW);
    if (video.paused) video.play().catch(() => {}); // a pause may overtake it
  };
  const buttons = document.createElement("p");
  for (const [label, onclick] of [["Slow motion", slow], ["Previous frame", step(-1)], ["Next frame", step(1)]]) {
    buttons.append(Object.assign(document.createElement("button"), { textContent: label, onclick }));
  }
  video.after(buttons);
}
