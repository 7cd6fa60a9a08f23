"""The video of the BBC Micro, the Master and the Electron."""
