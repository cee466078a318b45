"""What every feature uses to turn typed text into sessions and to learn about them."""
