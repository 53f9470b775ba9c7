/** A landing that is being verified. */
export interface Car {
  /** Where `all` will be once it has landed. */
  commit: string
  /** The landing that it is built on, if that was still under way. */
  ahead?: Car
  /** Known as soon as its own check fails, so that no more is built on it. */
  hasFailed: boolean
  hasLanded: Promise<boolean>
  end(hasLanded: boolean): void
}

const isDoomed = ({ hasFailed, ahead }: Car): boolean => hasFailed || (ahead !== undefined && isDoomed(ahead))

/** The landings under way. Each is built on the one ahead, and may land only if that one has. */
export class Train {
  #cars: Car[] = []

  /** The one to build on. */
  last(): Car | undefined {
    return this.#cars.findLast((car) => !isDoomed(car))
  }

  async untilShorterThan(length: number): Promise<void> {
    while (this.#cars.length >= length) await Promise.race(this.#cars.map(({ hasLanded }) => hasLanded))
  }

  untilEmpty(): Promise<void> {
    return this.untilShorterThan(1)
  }

  add(commit: string, ahead: Car | undefined): Car {
    let settle: (hasLanded: boolean) => void
    const car: Car = {
      commit,
      ahead,
      hasFailed: false,
      hasLanded: new Promise((resolve) => (settle = resolve)),
      end: (hasLanded) => {
        Object.assign(car, { hasFailed: !hasLanded, ahead: undefined })
        this.#cars = this.#cars.filter((each) => each !== car)
        settle(hasLanded)
      },
    }
    this.#cars.push(car)
    return car
  }
}
